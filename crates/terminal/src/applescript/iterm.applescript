on run argv
	tell application id "com.googlecode.iterm2"
		repeat with aWindow in windows
			repeat with aTab in tabs of aWindow
				repeat with aSession in sessions of aTab
					if tty of aSession is item 1 of argv then
						select aSession
						select aTab
						select aWindow
						activate
						return
					end if
				end repeat
			end repeat
		end repeat
	end tell
	error "iTerm2 has no such terminal"
end run
