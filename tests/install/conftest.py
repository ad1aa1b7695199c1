# `make test-install` names that folder, and so runs it.
collect_ignore = ["fresh"]
