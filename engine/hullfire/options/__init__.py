"""Every option, declared once. Nothing here loads numpy."""
