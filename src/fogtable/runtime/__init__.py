"""What any program needs to do its work: worker processes, locks and background tasks."""
