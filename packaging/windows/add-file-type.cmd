@echo off
rem Let the potgui beside this script open .potgui files, for this user.
set "program=%~dp0potgui-window.exe"
set "classes=HKCU\Software\Classes"
reg add "%classes%\.potgui" /ve /d "potgui.project" /f
reg add "%classes%\potgui.project" /ve /d "potgui project" /f
reg add "%classes%\potgui.project\DefaultIcon" /ve /d "%program%,0" /f
reg add "%classes%\potgui.project\shell\open\command" /ve /d "\"%program%\" \"%%1\"" /f
