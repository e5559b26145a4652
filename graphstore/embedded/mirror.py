"""The copy of the record that answers Cypher."""


class Mirror:
    def __init__(self, record, folder):
        pass

    def announce_crawler(self):
        pass

    def close(self):
        pass
