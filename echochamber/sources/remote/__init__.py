"""Sources that are pulled over the network: feeds and forums."""
