"""The notebooks that readers get, made from the pages' sources and their typeset HTML."""
