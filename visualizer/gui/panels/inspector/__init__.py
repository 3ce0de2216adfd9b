"""The tabs at the foot of the side panel."""
