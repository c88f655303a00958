"""Everyday jobs in a small garden."""

from datetime import date

from plants import Garden


def water(garden: Garden, name: str) -> None:
    plant = garden.find_plant(name)
    if plant is None:
        raise LookupError(f"no {name} grows here")
    plant.last_watered = date.today()


def feed(garden: Garden, name: str) -> None:
    plant = garden.find_plant(name)
    if plant is None:
        raise LookupError(f"no {name} grows here")
    plant.last_fed = date.today()


def prune(garden: Garden, name: str) -> None:
    plant = garden.find_plant(name)
    if plant is None:
        raise LookupError(f"no {name} grows here")
    plant.height_cm *= 0.8


def harvest(garden: Garden, name: str) -> None:
