"""What an application does to single notes: it adds one, replaces one or erases one."""
