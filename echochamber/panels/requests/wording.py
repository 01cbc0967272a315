"""Word lists for the stories that requests tell and the manners they show."""

from echochamber.text.lexicon import Lexicon

WORDING = Lexicon(
    {
        "money": """
            account afford bank bill bills broke budget cash cents debt deposit dollar dollars
            expenses food_stamps funds loan money overdraft overdrawn paid pay pay_check paycheck
            paychecks payday payment poor rent savings
        """,
        "job": """
            boss employed employer employment fired hired interview interviews job jobless jobs
            laid_off shift shifts unemployed unemployment wage wages work worked working
        """,
        "family": """
            babies baby child children dad daughter daughters family father fiance fiancee husband
            kid kids mom mother mum parent parents pregnant son sons toddler wife
        """,
        "study": """
            campus class classes college dorm exam exams finals homework midterms school semester
            student students study studying tuition university
        """,
        "craving": """
            beer bored buddies celebrate celebrating crave craving cravings drinking drunk friend
            friends game hangover hungover movie munchies party stoned
        """,
        "hardship": """
            accident broke_down died disability doctor emergency empty evicted funeral homeless
            hospital injured medical medication passed_away ran_out rough sick stolen struggling
            surgery tight tough unexpected
        """,
        "gratitude": """
            appreciate appreciated appreciation appreciative bless cheers grateful gratitude
            greatful thank thank_you thankful thanks thanks_in_advance
        """,
        "reciprocity": """
            give_back in_exchange in_return pass_it_on pay_back pay_forward pay_it_back
            pay_it_forward pay_it_foward pay_this_forward pay_you_back paying_it_forward
            pizza_it_forward reciprocate repay return_the_favor return_the_favour
            return_the_kindness
        """,
        "proof": """
            photo photos pic pics picture pictures proof prove screenshot verification verify
        """,
        "end_in_sight": """
            friday get_paid monday next_month next_week payday thursday til till tomorrow tuesday
            until wednesday
        """,
    }
)
