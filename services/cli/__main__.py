from linkmill.services.cli.main import main

main()
