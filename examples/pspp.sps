* Encoding: UTF-8.
* GNU PSPP has no extension commands, but HOST can call hullfire's command line.
* In a terminal, go to the folder that holds this file and run: pspp pspp.sps.

GET FILE="stress.sav".

* hullfire reads a file, so save the cases to analyse. UNSELECTED=DELETE applies the filter.

COMPUTE keep=(optimism >= 10).
FILTER BY keep.
SAVE OUTFILE="pspp_cases.sav" /UNSELECTED=DELETE /DROP=keep.

* The report appears in the output. The new .sav holds the cases with their predicted values.

HOST COMMAND=["hullfire fire pspp_cases.sav --criterion stress --out pspp_fire.sav pspp_fire.html"].

GET FILE="pspp_fire.sav".
DESCRIPTIVES VARIABLES=stress hf_predicted.
