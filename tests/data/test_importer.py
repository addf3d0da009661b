import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from homebody.core.actions import Action
from homebody.core.camera import Pose
from homebody.core.episodes import SubgoalKind
from homebody.core.errors import HomebodyError
from homebody.core.files import sole_writer
from homebody.core.tasks import Instruction, Task, TaskType
from homebody.data import sources
from homebody.data.alfred import importer
from homebody.data.alfred.importer import import_alfred
from homebody.data.alfred.store import AlfredStore

TRAIN_FILE = "data/json_2.1.0/train/task/trial_a/traj_data.json"


def contents(store):
    splits = ("train", "valid_seen", "tests_seen")
    return [list(store.episodes(split)) for split in splits], store.survey("FloorPlan3")


def test_an_episode_has_the_files_values(release):
    episode = import_alfred([release]).episode("trial_a/0")
    assert episode.instruction == Instruction("Put an apple in the fridge.", ("Go on.", "Take it."))
    assert episode.start == Pose(2, -1, 1, 30)
    assert episode.eye_level == pytest.approx(1.575)
    assert episode.task == Task(TaskType.PLACE, "Apple", receptacle="Fridge")
    assert [(step.action, step.target.partition("|")[0]) for step in episode.demonstration.steps] == [
        (Action.MoveAhead, ""),
        (Action.PickupObject, "Apple"),
        (Action.PutObject, "Fridge"),
    ]
    goto, pickup, put = episode.demonstration.subgoals
    assert (goto.location, pickup.receptacle, put.kind) == (Pose(3, -1, 1, 30), "CounterTop", SubgoalKind.PUT)


def test_a_survey_joins_the_layout_with_what_experts_did(release):
    survey = import_alfred([release]).survey("FloorPlan3")
    assert survey.layout == ((2, -1), (4, 1))
    assert survey.walked == ((2, -1), (3, -1))
    assert list(survey.used_from.values()) == [(Pose(3, -1, 1, 30),)]
    assert [item.cls for item in survey.resting] == ["Apple"]


def test_splits_list_an_episode_for_each_annotation(release):
    store = import_alfred([release])
    assert store.episode_ids("train") == store.episode_ids("train_held_out") == ["trial_a/0", "trial_a/1"]
    assert store.episode("trial_c/1").task is None
    assert [split.trajectories for split in store.summary()] == [1, 1, 0, 1, 0]
    assert all(split.partial for split in store.summary())


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "xztar"])
def test_an_archive_gives_what_its_folder_gives(release, tmp_path, kind):
    expected = contents(import_alfred([release]))
    assert contents(import_alfred([shutil.make_archive(tmp_path / "packed", kind, release)])) == expected


def test_sources_may_be_spread_and_may_overlap(release):
    expected = contents(import_alfred([release]))
    parts = [release / "gen", release / "data", release / "data", release / importer.OBJECT_BOXES]
    assert contents(import_alfred(parts)) == expected


def test_a_file_saved_on_windows_reads_the_same(release):
    expected = contents(import_alfred([release]))
    text = (release / TRAIN_FILE).read_text("utf-8").replace(", ", ",\r\n")
    (release / TRAIN_FILE).write_bytes(text.encode("utf-8-sig"))
    assert contents(import_alfred([release])) == expected


def test_links_are_followed_but_not_in_circles(release, tmp_path):
    expected = contents(import_alfred([release]))
    (release / "data").rename(tmp_path / "other disk")
    (release / "data").symlink_to(tmp_path / "other disk")
    (release / "gen/top").symlink_to(release)
    assert contents(import_alfred([release])) == expected


def edit(release, old, new):
    path = release / TRAIN_FILE
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda release: (release / TRAIN_FILE).write_text("{"), "Cannot read .*trial_a"),
        (lambda release: edit(release, '"rotation": 90', '"rotation": "east"'), "init_action.rotation"),
        (lambda release: edit(release, "MoveAhead", "Jump"), "'Jump' is not an action"),
        (lambda release: edit(release, '"Apple"', '"APPLE"'), "'APPLE' in pddl_params"),
        (lambda release: edit(release, '"plan"', '"idea"'), "no goal or no plan"),
        (lambda release: shutil.rmtree(release / "gen"), "gen/layouts"),
        (lambda release: shutil.rmtree(release / "data"), "Found no traj_data.json"),
        (lambda release: shutil.copy(release / TRAIN_FILE, release), "has no split"),
        (lambda release: np.save(release / "gen/layouts/FloorPlan3-layout.npy", [{}]), "allow_pickle"),
        (shutil.rmtree, "does not exist"),
    ],
)
def test_a_faulty_release_is_refused_and_the_old_store_stays(release, home, damage, message):
    before = import_alfred([release]).path.read_bytes()
    damage(release)
    with pytest.raises(HomebodyError, match=message):
        import_alfred([release])
    assert [path.read_bytes() for path in home.glob("*.sqlite")] == [before]


@pytest.mark.parametrize("kind", ["zip", "gztar", "xztar"])
def test_an_archive_that_is_cut_short_is_refused(release, tmp_path, kind):
    archive = tmp_path / shutil.make_archive(tmp_path / "packed", kind, release)
    archive.write_bytes(archive.read_bytes()[:-8])
    with pytest.raises(HomebodyError, match="cut short"):
        import_alfred([archive])


def test_an_oversized_file_is_refused(release, monkeypatch):
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 100)
    with pytest.raises(HomebodyError, match="is over"):
        import_alfred([release])


def test_an_interrupted_import_leaves_the_old_store_whole(release, home, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    before = import_alfred([release]).path.read_bytes()
    monkeypatch.setattr(importer, "read_cells", interrupt)
    with pytest.raises(KeyboardInterrupt):
        import_alfred([release])
    assert [path.read_bytes() for path in home.glob("*.sqlite")] == [before]


def test_the_draft_of_a_killed_import_is_cleared(release, home):
    home.mkdir()
    (home / ".alfred.12345.sqlite").write_text("half")
    import_alfred([release])
    assert [path.name for path in home.glob("*.sqlite")] == ["alfred.sqlite"]


def test_two_imports_at_once_are_refused(release, home):
    with sole_writer(home / "alfred.sqlite"), pytest.raises(HomebodyError, match="Another process"):
        import_alfred([release])


def test_a_missing_newer_or_damaged_store_names_the_remedy(release):
    with pytest.raises(HomebodyError, match="homebody data add alfred"):
        AlfredStore.open()
    path = import_alfred([release]).path
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(HomebodyError, match="format 99"):
        AlfredStore.open()
    path.write_text("not a database, though long enough to have its header")
    with pytest.raises(HomebodyError, match="Cannot read"):
        AlfredStore.open()


@pytest.mark.parametrize(
    ("method", "name"),
    [
        ("episode", "trial_a/2"),
        ("episode", "trial_z/0"),
        ("episode_ids", "valid"),
        ("episode_ids", "valid_unseen"),
        ("survey", "FloorPlan0"),
    ],
)
def test_unknown_names_are_quoted(release, method, name):
    with pytest.raises(HomebodyError, match=name.removesuffix("/0")):
        getattr(import_alfred([release]), method)(name)


@pytest.mark.parametrize(
    ("split", "episodes", "trajectories", "expert_steps"),
    [("valid_seen", 820, 251, 41_736), ("valid_unseen", 821, 255, 38_370)],
)
def test_the_real_splits_have_their_published_sizes(
    alfred_store, split, episodes, trajectories, expert_steps
):
    summary = next(each for each in alfred_store.summary() if each.split == split)
    assert (summary.episodes, summary.trajectories, summary.partial) == (episodes, trajectories, False)
    assert sum(len(episode.demonstration.steps) for episode in alfred_store.episodes(split)) == expert_steps
    assert len(alfred_store.rooms) == 120
