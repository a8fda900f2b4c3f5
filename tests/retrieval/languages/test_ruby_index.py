from tests.support.indexing import callees, index_of, label, target

FILES = {
    "app/models/user.rb": """
        # Someone who signs in.
        class User < Record
          include Named
          attr_reader :store
          belongs_to :team

          def initialize
            @store = Admin::Store.new
          end

          def self.call(value) = new.call
          def call = secret

          def save(force)
            super(force)
            local = force
            [local, store.flush, team.roster, full_name]
          end

          private

          def secret; end
        end
    """,
    "app/models/record.rb": "class Record\n  def save(force); end\nend\n",
    "app/models/team.rb": "class Team\n  def roster; end\nend\n",
    "app/models/concerns/named.rb": "module Named\n  def full_name; end\nend\n",
    "app/models/admin/store.rb": "class Admin::Store\n  def flush; end\nend\n",
    "lib/extras.rb": "class User\n  def extra; end\nend\n\ndef assist; end\n",
    "bin/tool": """
        #!/usr/bin/env ruby
        require_relative "../lib/extras"
        User.call 1
        user = User.find(1)
        user.call
        user.extra
        assist
    """,
}
USER = "app/models/user.rb"


def test_a_script_sees_required_methods_and_reopened_classes():
    index = index_of(FILES)
    assert callees(index, "bin/tool", "assist") == ["lib/extras.rb:assist"]
    assert callees(index, "bin/tool", "extra") == ["lib/extras.rb:User.extra"]


def test_a_class_and_its_instances_have_methods_of_their_own():
    index = index_of(FILES)
    calls = [call for call in index.facts("bin/tool").calls if call.name == "call"]
    signatures = [index.callees("bin/tool", call)[0].definition.signature for call in calls]
    assert [each.startswith("def self.") for each in signatures] == [True, False]
    assert callees(index, USER, "new") == [
        "app/models/admin/store.rb:Admin.Store",
        f"{USER}:User.initialize",
    ]


def test_a_bare_name_is_a_call_unless_it_is_a_local():
    index = index_of(FILES)
    assert callees(index, USER, "full_name") == ["app/models/concerns/named.rb:Named.full_name"]
    assert not {"local", "force"} & {call.name for call in index.facts(USER).calls}


def test_attributes_and_associations_have_types():
    index = index_of(FILES)
    assert callees(index, USER, "flush") == ["app/models/admin/store.rb:Admin.Store.flush"]
    assert callees(index, USER, "roster") == ["app/models/team.rb:Team.roster"]


def test_super_calls_the_overridden_method():
    index = index_of(FILES)
    assert callees(index, USER, "save") == ["app/models/record.rb:Record.save"]
    overridden = index.overridden(target(index, USER, "User.save"))
    assert [label(each) for each in overridden] == ["app/models/record.rb:Record.save"]


def test_private_holds_for_the_methods_after_it():
    index = index_of(FILES)
    methods = [target(index, USER, f"User.{name}").definition for name in ("save", "secret")]
    assert [each.visibility for each in methods] == ["public", "private"]
    assert target(index, USER, "User").definition.doc == (1, 1)


def test_a_library_class_that_is_reopened_stays_the_librarys():
    index = index_of({"patch.rb": "class File\n  def extra; end\nend\n", "a.rb": "File.read(1)\n"})
    assert index.resolve("a.rb", ("File", "read")).external == "File.read"
