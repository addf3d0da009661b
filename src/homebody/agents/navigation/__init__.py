"""The agents that follow a route on a graph of viewpoints: `navigator` and `active-vln`."""
