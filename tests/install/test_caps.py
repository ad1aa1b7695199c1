from packaging.version import Version

from tests.install.requirements import NEWER_THAN_LOCKED, locked, requirements


def test_the_lock_has_every_requirement():
    versions = locked()
    assert [str(each) for each in requirements() if versions[each.name] not in each.specifier] == []


def test_no_requirement_admits_a_major_version_that_is_not_tested():
    majors = {name: version.major for name, version in locked().items()} | NEWER_THAN_LOCKED

    def is_capped(requirement):
        caps = [Version(each.version) for each in requirement.specifier if each.operator == "<"]
        return any(cap <= Version(str(majors[requirement.name] + 1)) for cap in caps)

    assert [str(each) for each in requirements() if not is_capped(each)] == []
