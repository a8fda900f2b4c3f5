# Lets the workers start the test sandbox, and weakens their containers to do so.
# Read "The test sandbox" in docs/deployment.md first.
services:
  worker:
    security_opt:
      # Docker's filter forbids user namespaces, and its AppArmor profile forbids mounts.
      - seccomp=unconfined
      - apparmor=unconfined
      # The kernel mounts no new /proc while Docker covers parts of the container's own.
      - systempaths=unconfined
    # Each of two slots may hold a tree of 1 GB here, and run a test of 3 GB and 2,048 threads.
    tmpfs: !override ["/tmp:size=2560m,mode=1777"]
    mem_limit: ${WORKER_MEMORY:-12g}
    pids_limit: 6144
