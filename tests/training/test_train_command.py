import pytest


def test_a_models_settings_are_its_options(command):
    result = command("train", "parser", "--help")
    assert result.status == 0
    assert "--members" in result.out
    assert "--learning-rate" in result.out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["butler"], "Unknown model 'butler'"),
        (["parser", "--epochs", "0"], "epochs"),
        (["parser", "--learning-rate", "nan"], "must be finite"),
        (["parser"], "homebody data add alfred"),
    ],
)
def test_a_bad_run_is_refused_in_one_line_and_leaves_nothing(command, monkeypatch, tmp_path, words, cause):
    monkeypatch.chdir(tmp_path)
    result = command("train", *words)
    assert result.status == 1
    assert cause in result.err
    assert result.err.count("\n") == 1
    assert not list(tmp_path.iterdir())
