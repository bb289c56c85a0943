# The folder that R is installed in.

R.home()
