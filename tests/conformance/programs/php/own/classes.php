<?php

class Person
{
    const WORD = 'hello';
    public static $made = 0;
    public $name = 'nobody';

    public static function make($name)
    {
        self::$made++;
        $person = new static();
        $person->name = $name;
        return $person;
    }

    public function word()
    {
        return self::WORD;
    }
}

trait Counts
{
    public function next()
    {
        static $calls = 0;
        return ++$calls;
    }
}

class Ticket
{
    use Counts;
}

function run()
{
    $person = Person::make('Ann');
    out($person->name, $person->word(), Person::$made, (new Person())->name);
    // trace: Ann hello 1 nobody
    $ticket = new Ticket();
    out($ticket->next(), $ticket->next(), $ticket instanceof Person ? 'yes' : 'no');
    // trace: 1 2 no
    $box = new class(4) {
        public function __construct(public int $size) {}
    };
    $copy = clone $box;
    $copy->size = 5;
    out($box->size, $copy->size);
    // trace: 4 5
}
