# An example. Merge it into your own configuration, and put your API's address in `targets`.
global:
  scrape_interval: 30s
  evaluation_interval: 30s

rule_files:
  - alerts.yml

scrape_configs:
  # The alert RevmendDown looks for a job whose name starts so.
  - job_name: revmend
    # Workers have no port: the API reports on them. List each API process, not a load balancer.
    # On compose's network, revmend_default, the target is api:8000.
    static_configs:
      - targets: ["localhost:8000"]
