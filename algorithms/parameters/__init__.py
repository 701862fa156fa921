"""The parameters and outputs that the algorithms share. Their ids are a public contract.

A function that is named after a parameter, such as `demand`, builds its definition.
"""
