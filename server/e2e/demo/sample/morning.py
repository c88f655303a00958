"""The morning round."""

from garden import feed, water
from plants import Garden, Plant

garden = Garden([Plant("tomato", 80, ripe_fruit=6), Plant("basil", 20), Plant("fig", 150)])

for plant in garden.thirsty_plants():
    water(garden, plant.name)

for plant in garden.hungry_plants():
    feed(garden, plant.name)
