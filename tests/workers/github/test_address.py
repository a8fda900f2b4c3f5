import pytest

from retrieval.errors import BadInput
from workers.github.address import PullAddress, api_url, parse_pull_url, web_url
from workers.github.settings import GitHubSettings


@pytest.mark.parametrize(
    ("setting", "web", "api"),
    [
        ("https://github.com", "https://github.com", "https://api.github.com"),
        ("https://api.github.com/", "https://github.com", "https://api.github.com"),
        ("WWW.GitHub.com", "https://github.com", "https://api.github.com"),
        ("https://acme.ghe.com", "https://acme.ghe.com", "https://api.acme.ghe.com"),
        ("https://api.acme.ghe.com", "https://acme.ghe.com", "https://api.acme.ghe.com"),
        ("https://git.test:443/", "https://git.test", "https://git.test/api/v3"),
        ("https://git.test/api/v3/", "https://git.test", "https://git.test/api/v3"),
        ("http://[::1]:8080", "http://[::1]:8080", "http://[::1]:8080/api/v3"),
    ],
)
def test_both_addresses_follow_from_either(setting, web, api):
    settings = GitHubSettings(url=setting)
    assert (web_url(settings), api_url(settings)) == (web, api)


@pytest.mark.parametrize("setting", ["", "ftp://git.test", "https://me:pw@git.test", "git test"])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(BadInput, match="REVMEND_GITHUB_URL"):
        api_url(GitHubSettings(url=setting))


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/acme/shop.js/pull/12",
        " https://github.com/acme/shop.js/pull/12/\n",
        "https://github.com/acme/shop.js/pull/12/files?w=1#diff-abcR3",
        "https://github.com/acme/shop.js/pull/12#issuecomment-1",
        "https://github.com/acme/shop.js/pull/12.diff",
        "HTTPS://WWW.GITHUB.COM/acme/shop.js/PULL/12",
        "github.com/acme/shop.js/pull/12/commits/abc",
    ],
)
def test_an_address_is_read_as_people_paste_it(url):
    assert parse_pull_url(url, GitHubSettings()) == PullAddress("acme", "shop.js", 12)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("https://github.com.other.test/acme/shop/pull/1", "REVMEND_GITHUB_URL"),
        ("https://github.com:hunter2@other.test/acme/shop/pull/1", "'other.test'"),
        ("https://github.com:8443/acme/shop/pull/1", "REVMEND_GITHUB_URL"),
        ("https://github.com/acme/shop/issues/1", "OWNER/NAME/pull"),
        ("https://github.com/acme/shop/pull/1x", "OWNER/NAME/pull"),
        ("https://github.com/acme/../pull/1", "not a GitHub repository"),
        ("https://github.com/acme/a%2Fb/pull/1", "not a GitHub repository"),
        ("https://github.com/acme/shop/pull/0", "not a pull request's number"),
        ("https://[", "not a pull request's address"),
    ],
)
def test_another_host_or_shape_is_refused_with_the_cause(url, cause):
    with pytest.raises(BadInput, match=cause) as raised:
        parse_pull_url(url, GitHubSettings())
    assert "hunter2" not in str(raised.value)
