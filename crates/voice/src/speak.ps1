param($culture);
$ErrorActionPreference = 'Stop';
Add-Type -AssemblyName System.Speech;
$voice = New-Object System.Speech.Synthesis.SpeechSynthesizer;
$voice.SelectVoiceByHints('NotSet', 'NotSet', 0, [cultureinfo]$culture);
if ($voice.Voice.Culture.TwoLetterISOLanguageName -ne ([cultureinfo]$culture).TwoLetterISOLanguageName) { throw 'No voice speaks this language' };
$voice.Speak((New-Object IO.StreamReader([Console]::OpenStandardInput(), [Text.Encoding]::UTF8)).ReadToEnd())
