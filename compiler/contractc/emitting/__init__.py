"""What emitters are built from. They reach it through `contractc.api`."""
