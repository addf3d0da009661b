def test_add_and_list_report_a_partial_release(release, command):
    assert "Nothing is imported" in command("data", "list").out
    added = command("data", "add", "alfred", "--from", release)
    assert added.status == 0
    assert "a partial release" in added.out
    assert "1 of 6,574" in added.out
    assert command("data", "list").out == added.out


def test_a_wrong_source_is_one_line_with_the_name_as_typed(tmp_path, command):
    refused = command("data", "add", "alfred", "--from", tmp_path / "[red]gone")
    assert refused.status == 1
    assert "[red]gone does not exist" in refused.err
    assert refused.err.count("\n") == 1
