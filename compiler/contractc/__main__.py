from contractc.cli import main

main(prog_name="contractc")
