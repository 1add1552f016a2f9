on run argv
	tell application id "com.mitchellh.ghostty"
		repeat with aTerminal in terminals
			if tty of aTerminal is item 1 of argv then
				focus aTerminal
				activate
				return
			end if
		end repeat
	end tell
	error "Ghostty has no such terminal"
end run
