"""What each public set is, who made it, on what terms, and where its files are."""

from dataclasses import dataclass

_GITHUB = "https://raw.githubusercontent.com/"
_CHECK_INS = (
    f"{_GITHUB}anfer86/dmkd_masterMovelets_results/d5a7da61490b79339396d3c896e89ab29244c21d/datasets/"
)
_MOVELETS_HOME = "https://github.com/anfer86/dmkd_masterMovelets_results"
_MOVELETS = (
    "Trajectories and folds: Ferrero et al., MasterMovelets, Data Mining and Knowledge Discovery, 2020."
)
_CHO = f"Cho, Myers and Leskovec, KDD 2011. {_MOVELETS}"
_GO_TRACK = "GPS Trajectories (the Go!Track app), UCI Machine Learning Repository."
_GO_TRACK_HOME = "https://archive.ics.uci.edu/ml/datasets/GPS+Trajectories"
_NO_LICENCE = "Not stated; ask the publisher before you pass the data on."


@dataclass(frozen=True)
class Source:
    """A public set. ``download`` is the address of a pinned copy, where wayprint may fetch one."""

    summary: str
    licence: str
    citation: str
    publisher: str
    download: str | None = None

    def __str__(self) -> str:
        return f"{self.summary}\nLicence: {self.licence}\nCite: {self.citation}\nPublisher: {self.publisher}"


SOURCES = {
    "car_bus": Source(
        "163 rides by car or bus, mostly in Aracaju, Brazil. The sampling interval gives the label away.",
        _NO_LICENCE,
        _GO_TRACK,
        _GO_TRACK_HOME,
        f"{_GITHUB}bigdata-ufsc/datasets_v1_0/3c28664d74309ffc97fd8158fe430205c956f6af/"
        "data/raw_trajectories/GoTrack/original/",
    ),
    "car_bus_simulated": Source(
        "120 cleaned Car-Bus rides, with 2 noisy copies of each car and 4 of each bus, drawn by wayprint.",
        _NO_LICENCE,
        f"{_GO_TRACK} Copies: Pourmahmood-Aghababa and Phillips, Classifying Spatial Trajectories, 2022.",
        _GO_TRACK_HOME,
    ),
    "two_persons": Source(
        "213 commutes of two people in and around Chicago.",
        _NO_LICENCE,
        "Databases and Mobile Computing Laboratory, University of Illinois at Chicago, 2006.",
        "https://www.cs.uic.edu/~boxu/mp2p/gps_data.html",
        f"{_GITHUB}tresreid/Kalman-Filter-practice/c792bafa58d550237b26554718426cd9646136bf/gpsdata/gpsdata/",
    ),
    "characters": Source(
        "Pen strokes of 20 letters by one writer. The download is half of the set: 1,429 of 2,858 strokes.",
        "CC BY 4.0.",
        "Ben H. Williams, Character Trajectories, UCI Machine Learning Repository, doi:10.24432/C58G7V.",
        "https://archive.ics.uci.edu/static/public/175/character+trajectories.zip",
        f"{_GITHUB}ShuningZhao/Character-Trajectories/0c9bfa477542c4f885370a6af05a99b45764f3af/",
    ),
    "gowalla": Source(
        "5,329 weeks of check-ins by 300 users.", _NO_LICENCE, _CHO, _MOVELETS_HOME, _CHECK_INS
    ),
    "brightkite": Source(
        "7,911 weeks of check-ins by 300 users.", _NO_LICENCE, _CHO, _MOVELETS_HOME, _CHECK_INS
    ),
    "foursquare": Source(
        "3,079 weeks of check-ins by 193 users in New York.",
        _NO_LICENCE,
        f"Yang et al., IEEE Transactions on Systems, Man, and Cybernetics, 2015. {_MOVELETS}",
        _MOVELETS_HOME,
        _CHECK_INS,
    ),
    "geolife": Source(
        "Trips of 182 users, mostly in Beijing. 69 of them labelled their modes of transport.",
        "Microsoft Research License Agreement: non-commercial use only, and no passing on.",
        "Zheng et al., WWW 2009; UbiComp 2008; IEEE Data Engineering Bulletin 33(2), 2010.",
        "https://www.microsoft.com/en-us/download/details.aspx?id=52367",
    ),
    "tdrive": Source(
        "One week of 10,357 taxis in Beijing. The label is the taxi.",
        "Microsoft Research's own terms; read them at the publisher's page.",
        "Yuan, Zheng, Xie and Sun, KDD 2011; Yuan et al., GIS 2010.",
        "https://www.microsoft.com/en-us/research/publication/t-drive-trajectory-data-sample/",
    ),
}
