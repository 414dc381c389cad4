"""The core: it wires everything below together, and offers use cases to the front ends."""
