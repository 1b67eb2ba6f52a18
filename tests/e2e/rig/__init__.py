"""Forges to run the real daemon against, and a driver for the daemon itself."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
