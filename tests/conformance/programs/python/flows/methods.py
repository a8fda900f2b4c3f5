class Box:
    def put(self, value):
        self.value = value

    def get(self):
        return self.value


def run():
    a, b = Box(), Box()
    a.put(source())
    b.put("fixed")
    sink(a.get())  # flow
    sink(b.get())  # safe
