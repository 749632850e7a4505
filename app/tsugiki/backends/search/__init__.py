"""What both decoders share: rule tables, the hypergraph, features and k-best lists."""
