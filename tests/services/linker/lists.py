"""Reading a code list as the job does, with all that is said of it."""

from linkmill.services.linker import ListSettings
from linkmill.services.linker.codelists.concepts import LOCAL_ACCESS, Reading
from linkmill.services.linker.codelists.reading import read_code_list
from linkmill.shared.inputs import read_input
from linkmill.shared.monitor import Monitor


def read_path(path, access=LOCAL_ACCESS, **settings):
    monitor, file = Monitor(), read_input(path).only_file()
    code_list = read_code_list(Reading(file, "source", ListSettings(**settings), "http://ex.org/", monitor, access))
    report = monitor.report(None)
    return code_list, "\n".join(report.notes + report.problems)


def reader(folder):
    def write_and_read(text, name="list.csv", **settings):
        (folder / name).write_text(text, encoding="utf-8")
        return read_path(folder / name, **settings)

    return write_and_read


def outline(code_list):
    return [(concept.code, concept.label, *concept.parents) for concept in code_list.concepts]
