"""Checks the GitHub App: that it exists, is installed, may do its work and reaches the service."""

from service.diagnosis.result import Diagnosis
from workers.github.manifest import PERMISSIONS, Permission
from workers.github.registration import InstallationState, Registration, read_registration
from workers.github.settings import GitHubSettings
from workers.github.webhooks import SUBSCRIBED_EVENTS

APP = "GitHub App"


def check_github(settings: GitHubSettings, public_url: str | None) -> list[Diagnosis]:
    """A check is left out while what it builds on is missing."""
    current = settings.current()
    app = read_registration(current)
    if app is None:
        remedy = "Register one on the set-up page, or set REVMEND_GITHUB_APP_ID and its key."
        return [Diagnosis(APP, "not_configured", "None is registered.", remedy)]
    active = [each for each in app.installations if not each.suspended_at]
    return [
        Diagnosis(APP, "ok", f"GitHub knows it as {app.slug}, and accepts its key."),
        check_installation(app, active),
        *([check_permissions(active)] if active else []),
        check_events(app),
        check_webhook(app, current, public_url),
        check_sign_in(current),
    ]


def check_installation(app: Registration, active: list[InstallationState]) -> Diagnosis:
    if active:
        owners = ", ".join(each.owner for each in active)
        return Diagnosis("Installation", "ok", f"It is installed for {owners}.")
    if app.installations:
        detail, remedy = "It is suspended.", "Lift the suspension in the installation's settings."
    else:
        detail, remedy = "It is not installed.", "Install it on the repositories to be reviewed."
    return Diagnosis("Installation", "failed", detail, remedy, app.install_url)


def check_permissions(installations: list[InstallationState]) -> Diagnosis:
    lacking = [
        (installation, needed)
        for installation in installations
        for needed in PERMISSIONS
        if not _grants(installation, needed)
    ]
    if not lacking:
        return Diagnosis("Permissions", "ok", "Every installation grants what is needed.")
    return Diagnosis(
        "Permissions",
        "failed" if any(needed.is_required for _, needed in lacking) else "warning",
        " ".join(
            f"{installation.owner} lacks {needed.name}: {needed.level}, for {needed.purpose}."
            for installation, needed in lacking
        ),
        "Add them under Permissions & events in the App's settings. Then accept them in the"
        " installation's settings.",
    )


def check_events(app: Registration) -> Diagnosis:
    absent = [event for event in SUBSCRIBED_EVENTS if event not in app.events]
    if not absent:
        return Diagnosis("Events", "ok", "It is subscribed to every event that revmend handles.")
    return Diagnosis(
        "Events",
        "failed" if "pull_request" in absent else "warning",
        f"It is not subscribed to {', '.join(absent)}.",
        "Subscribe under Permissions & events in the App's settings.",
    )


def check_webhook(app: Registration, settings: GitHubSettings, public_url: str | None) -> Diagnosis:
    wanted = f"{public_url or 'https://YOUR-SERVICE'}/webhooks/github"
    same_secret = "Give the App and REVMEND_GITHUB_WEBHOOK_SECRET the same webhook secret."
    status = app.last_delivery_status
    if not app.webhook_url:
        remedy = f"Set its URL to {wanted} in the App's settings."
        return Diagnosis("Webhook", "failed", "The App has none.", remedy)
    if not settings.webhook_secret:
        detail = "No secret is set, so every delivery is refused."
        return Diagnosis("Webhook", "failed", detail, same_secret)
    if status == 401:
        detail = "The last delivery was refused for its signature."
        return Diagnosis("Webhook", "warning", detail, same_secret)
    if status is not None and not 200 <= status < 300:
        # GitHub's first ping comes before it has handed over the secret.
        detail = f"The last delivery to {app.webhook_url} failed, with status {status}."
        remedy = "A new App's first always does. Else check that GitHub can reach that address."
        return Diagnosis("Webhook", "warning", detail, remedy)
    if public_url and app.webhook_url != wanted:
        remedy = f"If that is not this service, set it to {wanted} in the App's settings."
        return Diagnosis("Webhook", "warning", f"GitHub delivers to {app.webhook_url}.", remedy)
    so_far = "The last delivery arrived." if status else "It has sent nothing yet."
    return Diagnosis("Webhook", "ok", f"GitHub delivers to {app.webhook_url}. {so_far}")


def check_sign_in(settings: GitHubSettings) -> Diagnosis:
    if settings.client_id:
        return Diagnosis("Sign-in", "ok", "People can sign in with GitHub.")
    return Diagnosis(
        "Sign-in",
        "not_configured",
        "People can sign in only with a token.",
        "Set REVMEND_GITHUB_CLIENT_ID and REVMEND_GITHUB_CLIENT_SECRET: see docs/access.md.",
    )


def _grants(installation: InstallationState, needed: Permission) -> bool:
    return installation.permissions.get(needed.name) in (needed.level, "write")
