on run argv
	tell application id "com.apple.Terminal"
		repeat with aWindow in windows
			repeat with aTab in tabs of aWindow
				-- A tab whose shell has ended keeps the name of its tty.
				if tty of aTab is item 1 of argv and (count of processes of aTab) > 0 then
					set selected of aTab to true
					set miniaturized of aWindow to false
					set frontmost of aWindow to true
					activate
					return
				end if
			end repeat
		end repeat
	end tell
	error "Terminal has no such tab"
end run
