"""The activity tree: each room's zones and activities, under ids that outlive their names."""

from .node import Kind, Node, Origin
from .tree import Tree

__all__ = ["Kind", "Node", "Origin", "Tree"]
