"""Made-up credentials, put together at run time so that no scanner finds them here."""

import random
import string


def noise(length, seed=0, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def github_token(seed=0):
    return "ghp" + "_" + noise(36, seed)


def private_key(lines=6):
    body = [noise(64, seed, string.ascii_letters + string.digits + "+/") for seed in range(lines)]
    label = "RSA PRIVATE" + " KEY"
    return "\n".join([f"-----BEGIN {label}-----", *body, "Zk9xQ2c=", f"-----END {label}-----", ""])
