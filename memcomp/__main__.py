from memcomp.cli.main import main

main()
