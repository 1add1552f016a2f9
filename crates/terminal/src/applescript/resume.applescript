on run argv
	set theLine to "cd " & quoted form of (item 1 of argv) & " &&"
	repeat with aWord in rest of argv
		set theLine to theLine & " " & quoted form of (aWord as text)
	end repeat
	tell application id "com.apple.Terminal"
		do script theLine
		activate
	end tell
end run
