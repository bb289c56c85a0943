; The Windows installer. build.py defines VERSION, WORK, OUT and DLL, and QUICK to skip compression.
;
; hullfire-setup.exe [/S] [/NOSPSS] [/NOR] [/D=folder]

!ifdef QUICK
  SetCompress off
!else
  SetCompressor /SOLID lzma
  SetCompressorDictSize 32
!endif
Target amd64-unicode

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include Sections.nsh
!include WinVer.nsh

; The SPSS commands read this key too.
!define KEY "Software\hullfire"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\hullfire"
; The only folder that is ever removed with all that it holds, hence a name that is nobody else's.
!define RUNTIME "$INSTDIR\hullfire-python"
!define PYTHON '"${RUNTIME}\python.exe"'
!define WINDOW_ARGUMENTS "-m hullfire_windows window"

Name "hullfire"
OutFile "${OUT}"
BrandingText "hullfire ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\hullfire"
InstallDirRegKey HKCU "${KEY}" "Folder"

Var NextSteps

!define MUI_ICON "${WORK}/payload/hullfire.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_COMPONENTSPAGE_SMALLDESC
!define MUI_COMPONENTSPAGE_TEXT_TOP "hullfire ${VERSION} is installed for you alone, and needs no \
  administrator. SPSS and R are listed if they were found on this computer."
!define MUI_FINISHPAGE_TITLE "hullfire is ready"
!define MUI_FINISHPAGE_TEXT "It is in the Start menu, and opens in your browser.$NextSteps"
!define MUI_FINISHPAGE_TEXT_LARGE
!define MUI_FINISHPAGE_RUN "${RUNTIME}\pythonw.exe"
!define MUI_FINISHPAGE_RUN_PARAMETERS "${WINDOW_ARGUMENTS}"
!define MUI_FINISHPAGE_RUN_TEXT "Open hullfire now"
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "hullfire will be removed. Your data and results stay."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a library that is in use, so nothing is changed while one is.
!macro WaitUntilUnused
  ${DoWhile} ${FileExists} "${RUNTIME}\${DLL}"
    ClearErrors
    FileOpen $0 "${RUNTIME}\${DLL}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "hullfire is still running. \
        Choose Quit in its window, and close R. If you have closed the window's tab, hullfire \
        ends by itself within ten minutes." /SD IDCANCEL IDRETRY`
      Abort "Nothing was changed, because hullfire is still running."
    ${EndIf}
  ${Loop}
!macroend

; Leaves the exit status in $0. hullfire itself is usable even if this step fails.
!macro AddTo PROGRAM COMMAND
  DetailPrint "Adding hullfire to ${PROGRAM}"
  nsExec::ExecToStack '${PYTHON} -m hullfire_cli ${COMMAND} install'
  Pop $0
  Pop $1
  ${If} $0 != 0
    SetErrorLevel 3
    MessageBox MB_OK|MB_ICONEXCLAMATION "hullfire could not be added to ${PROGRAM}. You can try \
      again from its window.$\n$\n$1" /SD IDOK
  ${EndIf}
!macroend

Section "hullfire" Program
  SectionIn RO
  !insertmacro WaitUntilUnused
  DetailPrint "Copying the files"
  ; Listing thousands of files takes longer than copying them.
  SetDetailsPrint none
  ; Libraries of an earlier version must not mix with these.
  RMDir /r "${RUNTIME}"
  SetOutPath "$INSTDIR"
  File /r "${WORK}/payload/*"
  SetDetailsPrint both
  WriteUninstaller "$INSTDIR\Uninstall hullfire.exe"

  WriteRegStr HKCU "${KEY}" "Folder" "$INSTDIR"
  WriteRegStr HKCU "${KEY}" "Python" "${RUNTIME}\python.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "hullfire"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "$INSTDIR\hullfire.ico"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "Publisher" "hullfire"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\Uninstall hullfire.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoRepair" 1
  SectionGetSize ${Program} $0
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "EstimatedSize" $0

  ; A shortcut starts in the folder that was set last.
  SetOutPath "$PROFILE"
  CreateShortcut "$SMPROGRAMS\hullfire.lnk" "${RUNTIME}\pythonw.exe" "${WINDOW_ARGUMENTS}" \
    "$INSTDIR\hullfire.ico"
  CreateShortcut "$SMPROGRAMS\hullfire examples.lnk" "$INSTDIR\examples"

  DetailPrint "Analysing an example, to check that everything works"
  nsExec::ExecToLog '${PYTHON} -m hullfire_windows first-run "$INSTDIR\examples\stress.sav"'
  Pop $0
  ${If} $0 != 0
    SetDetailsView show
    Abort "hullfire was copied but does not run. A virus scanner may have blocked it."
  ${EndIf}
SectionEnd

Section "Add to IBM SPSS Statistics" SPSS
  !insertmacro AddTo SPSS spss
  ${If} $0 == 0
    StrCpy $NextSteps "$\r$\n$\r$\nRestart SPSS. If its Analyze menu does not list hullfire, \
      choose Extensions > Install Local Extension Bundle, and open the files in \
      $PROFILE\hullfire for SPSS."
  ${EndIf}
SectionEnd

Section "Add to R" R
  !insertmacro AddTo R r
SectionEnd

!insertmacro MUI_FUNCTION_DESCRIPTION_BEGIN
  !insertmacro MUI_DESCRIPTION_TEXT ${Program} "The window, the command line and their own Python."
  !insertmacro MUI_DESCRIPTION_TEXT ${SPSS} "The HULLFIRE commands and their dialogs."
  !insertmacro MUI_DESCRIPTION_TEXT ${R} "The R package. R downloads the packages that it lacks."
!insertmacro MUI_FUNCTION_DESCRIPTION_END

!macro OfferIf FOUND SECTION SWITCH
  ${GetParameters} $1
  ClearErrors
  ${GetOptions} $1 ${SWITCH} $2
  ${IfNot} ${Errors}
    !insertmacro UnselectSection ${SECTION}
  ${EndIf}
  ${If} ${FOUND} == ""
    !insertmacro UnselectSection ${SECTION}
    SectionSetText ${SECTION} ""
  ${EndIf}
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_OK|MB_ICONSTOP "hullfire needs Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}

  StrCpy $0 ""
  ${If} ${FileExists} "$APPDATA\IBM\SPSS Statistics\*"
  ${OrIf} ${FileExists} "$APPDATA\IBM\SPSS\Statistics\27\*"
  ${OrIf} ${FileExists} "$PROGRAMFILES64\IBM\SPSS Statistics\*"
    StrCpy $0 "found"
  ${EndIf}
  !insertmacro OfferIf $0 ${SPSS} /NOSPSS

  ; Removing an old R also removes the key's own InstallPath. Each version keeps its subkey.
  EnumRegKey $0 HKCU "Software\R-core\R" 0
  ${If} $0 == ""
    EnumRegKey $0 HKLM "Software\R-core\R" 0
  ${EndIf}
  ; R's installer lets its user decline the registry entry.
  ${If} ${FileExists} "$PROGRAMFILES64\R\R-*"
  ${OrIf} ${FileExists} "$LOCALAPPDATA\Programs\R\R-*"
    StrCpy $0 "found"
  ${EndIf}
  !insertmacro OfferIf $0 ${R} /NOR
FunctionEnd

Section "Uninstall"
  !insertmacro WaitUntilUnused
  nsExec::ExecToLog '${PYTHON} -m hullfire_windows leave-spss'
  Pop $0
  DetailPrint "Removing the files"
  SetDetailsPrint none
  RMDir /r "${RUNTIME}"
  !include "${WORK}/remove_examples.nsh"
  Delete "$INSTDIR\hullfire.cmd"
  Delete "$INSTDIR\hullfire.ico"
  Delete "$INSTDIR\licences.txt"
  Delete "$INSTDIR\Uninstall hullfire.exe"
  ; These stay if the user keeps anything in them.
  RMDir "$INSTDIR\examples"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\hullfire.lnk"
  Delete "$SMPROGRAMS\hullfire examples.lnk"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  DeleteRegKey HKCU "${KEY}"
SectionEnd
