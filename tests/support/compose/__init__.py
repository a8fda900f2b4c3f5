"""docker-compose.yml, read by docker compose and run as plain processes."""
