from benchmarks.masking import main

main()
