"""Plants, and the garden that holds them."""

from dataclasses import dataclass, field
from datetime import date


@dataclass
class Plant:
    name: str
    height_cm: float
    ripe_fruit: int = 0
    last_watered: date = field(default_factory=date.today)
    last_fed: date = field(default_factory=date.today)

    def is_thirsty(self) -> bool:
        return (date.today() - self.last_watered).days >= 3

    def is_hungry(self) -> bool:
        return (date.today() - self.last_fed).days >= 14


@dataclass
class Garden:
    plants: list[Plant] = field(default_factory=list)

    def find_plant(self, name: str) -> Plant | None:
        return next((plant for plant in self.plants if plant.name == name), None)

    def thirsty_plants(self) -> list[Plant]:
        return [plant for plant in self.plants if plant.is_thirsty()]

    def hungry_plants(self) -> list[Plant]:
        return [plant for plant in self.plants if plant.is_hungry()]
