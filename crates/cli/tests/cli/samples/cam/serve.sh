#!/bin/sh
# Stands in for `cam serve`, with three agents that all ask the same question. What it should type goes to ~/sent.
agent() { printf '{"agent_id":"%s","tmux_session":"%s"}' "$1" "$1"; }

while read -r request; do
  id=${request#*\"id\":}
  case $request in
  *agent/list*) result="{\"agents\":[$(agent cam-1),$(agent cam-10),$(agent cam-2)]}" ;;
  *agent/logs*) result='{"output":"What should it be called?\n> "}' ;;
  *)
    printf '%s\n' "$request" >>"$HOME/sent"
    result='{"content":[{"type":"text","text":"{\"success\":true}"}]}'
    ;;
  esac
  printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "${id%%,*}" "$result"
done
