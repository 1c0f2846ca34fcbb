zip -q lib.zip args
