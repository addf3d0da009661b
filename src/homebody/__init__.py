"""Home robots that follow written instructions."""

from gymnasium import register

register("homebody/Alfred-v0", entry_point="homebody.envs.alfred:AlfredEnv")
register("homebody/House-v0", entry_point="homebody.envs.generated:GeneratedEnv")
