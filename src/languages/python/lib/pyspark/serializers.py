"""A context accepts any of these, and always pickles."""


class CPickleSerializer:
    pass


class MarshalSerializer:
    pass


PickleSerializer = CloudPickleSerializer = CPickleSerializer
