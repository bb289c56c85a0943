* Encoding: UTF-8.
* CHull on a table with one row for each model. Choose Run > All.
* These are regressions on the simulated stress study, with their residual sums of squares.

DATA LIST LIST /model (A40) npar (F2.0) sse (F10.2).
BEGIN DATA
"pa"                               1 23808.03
"na"                               1 19631.75
"neuroticism"                      1 18547.45
"optimism"                         1 26706.53
"pa + na"                          2 17232.30
"pa + neuroticism"                 2 17089.96
"pa + optimism"                    2 23808.00
"na + neuroticism"                 2 16114.85
"na + optimism"                    2 19588.75
"neuroticism + optimism"           2 18543.79
"pa + na + neuroticism"            3 14584.57
"pa + na + optimism"               3 17230.52
"pa + neuroticism + optimism"      3 17074.74
"na + neuroticism + optimism"      3 16109.23
"pa + na + neuroticism + optimism" 4 14571.78
END DATA.

* BOUND=LOWER says that smaller values fit better. Use UPPER for a measure such as R squared.
* MINGAINPERCENT=0 keeps every model on the hull. The default of 1 removes those that gain little.
* /SAVE marks the hull and the selected model in the table.

HULLFIRE CHULL COMPLEXITY=npar FIT=sse LABELS=model BOUND=LOWER
  /OPTIONS MINGAINPERCENT=0
  /SAVE SELECTION=YES.
