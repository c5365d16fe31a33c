"""What the index of a folder shows of a report."""

from collections.abc import Mapping
from dataclasses import field

from statspec.problems import Notice
from statspec.structs import struct


@struct
class Synopsis:
    finding: str = ""
    anchors: Mapping[Notice, str] = field(default_factory=dict)  # of the section that explains each notice
