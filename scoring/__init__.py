"""Reports measured against labels."""
